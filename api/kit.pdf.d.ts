declare const MAX_PDF_BYTES: number;
declare function isPdf(start: Buffer): boolean;
declare function pdfText(bytes: Buffer, name: string, signal: AbortSignal): Promise<string>;
export {
  MAX_PDF_BYTES,
  isPdf,
  pdfText,
};
