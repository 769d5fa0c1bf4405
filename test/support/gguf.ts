const bytes = (array: ArrayBufferView) => Buffer.from(array.buffer);
const u32 = (value: number) => bytes(Uint32Array.of(value));
const u64 = (value: number) => bytes(BigUint64Array.of(BigInt(value)));
const f32 = (value: number) => bytes(Float32Array.of(value));
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const list = (type: number, items: Buffer[]) => [u32(9), u32(type), u64(items.length), ...items];

/** Metadata values, each behind the tag of its type. */
export const typed = {
  count: (value: number) => [u32(4), u32(value)],
  number: (value: number) => [u32(6), f32(value)],
  flag: (value: boolean) => [u32(7), Buffer.of(Number(value))],
  text: (value: string) => [u32(8), text(value)],
  integers: (values: number[]) => list(5, values.map(u32)),
  numbers: (values: number[]) => list(6, values.map(f32)),
  texts: (values: string[]) => list(8, values.map(text)),
};

/** A model file for llama.cpp. Each tensor has rows of `width` numbers. */
export function encodeGguf(metadata: Record<string, Buffer[]>, tensors: Record<string, Float32Array>, width: number) {
  let end = 0;
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(Object.keys(tensors).length),
    u64(Object.keys(metadata).length),
    ...Object.entries(metadata).flatMap(([name, encoded]) => [text(name), ...encoded]),
    ...Object.entries(tensors).flatMap(([name, data]) => {
      const shape = data.length === width ? [width] : [width, data.length / width];
      end += data.byteLength;
      return [text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(end - data.byteLength)];
    }),
  ]);
  const padding = Buffer.alloc((32 - (header.length % 32)) % 32);
  return Buffer.concat([header, padding, ...Object.values(tensors).map(bytes)]);
}
