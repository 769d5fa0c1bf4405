import { encodeGguf, typed } from './gguf.ts';

const WIDTH = 128;
const MOST_CALLS = 4;
const PIECE = 10;
// What each dimension of an embedding stands for. RESULT and SEEN each begin a run of MOST_CALLS.
const [BIAS, OTHER, RESULT, SEEN, STEP] = [0, 1, 2, 2 + MOST_CALLS, 2 + 2 * MOST_CALLS];
const [NORMAL, UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [1, 2, 3, 4, 6];

// Each result is numbered with a token of its own, which tells the model how far it has come.
const TEMPLATE = `{%- set seen = namespace(results=0) %}{%- if tools %}{{- '<|im_start|>system\\nTools:\\n' }}
{%- for tool in tools %}{{- tool | tojson }}{{- '\\n' }}{%- endfor %}
{{- 'Call one as <tool_call>\\n{"name": NAME, "arguments": OBJECT}\\n</tool_call><|im_end|>\\n' }}{%- endif %}
{%- for m in messages %}{%- if m.role == 'tool' %}
{{- '<|im_start|>user\\n<result_' ~ seen.results ~ '>\\n' + m.content + '<|im_end|>\\n' }}{%- set seen.results = seen.results + 1 %}
{%- else %}{{- '<|im_start|>' + m.role + '\\n' + (m.content or '') }}
{%- for call in m.tool_calls or [] %}
{{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' }}{{- call.function.arguments | tojson }}{{- '}\\n</tool_call>' }}
{%- endfor %}{{- '<|im_end|>\\n' }}{%- endif %}{%- endfor %}
{%- if add_generation_prompt %}{{- '<|im_start|>assistant\\n' }}{%- endif %}`;

/** A tiny model whose weights are computed, not trained: it makes these calls, one in each turn, and then answers. */
export function scriptedWeights(calls: readonly { name: string; input: object }[], answer: string) {
  const tokens: { text: string; type: number }[] = [];
  const addToken = (text: string, type: number) => tokens.push({ text, type }) - 1;
  addToken('<unk>', UNKNOWN);
  for (const text of ['<s>', '</s>', '<|im_start|>']) addToken(text, CONTROL);
  for (let byte = 0; byte < 256; byte++) addToken(`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`, BYTE);
  const end = addToken('<|im_end|>', CONTROL);
  const results = calls.map((_, index) => addToken(`<result_${index}>`, USER_DEFINED));

  /** Short tokens, each new to the vocabulary, so that each has one successor and replies stream in pieces. */
  function spell(text: string) {
    const ids: number[] = [];
    let piece = '';
    for (const character of text.replaceAll(' ', '▁')) {
      piece += character;
      if (piece.length < PIECE || tokens.some((token) => token.text === piece)) continue;
      ids.push(addToken(piece, NORMAL));
      piece = '';
    }
    // What is left over is no new token, so it takes in the pieces before it until it is one.
    while (piece && (piece.length < PIECE || tokens.some((token) => token.text === piece))) {
      ids.pop();
      piece = tokens.pop()!.text + piece;
    }
    if (piece) ids.push(addToken(piece, NORMAL));
    return ids;
  }
  const written = calls.map(
    ({ name, input }) => `<tool_call>\n{"name": "${name}", "arguments": ${JSON.stringify(input)}}\n</tool_call>`,
  );
  const turns = [...written, answer.padEnd(PIECE)].map(spell);
  const script = turns.flat();
  if (calls.length > MOST_CALLS || STEP + script.length > WIDTH) throw new Error('The script is too long.');

  const matrix = (rows = WIDTH) => new Float32Array(rows * WIDTH);
  const [embedding, output] = [matrix(tokens.length), matrix(tokens.length)];
  const dimensionOf = (id: number) =>
    script.includes(id) ? STEP + script.indexOf(id) : results.includes(id) ? RESULT + results.indexOf(id) : OTHER;
  for (const id of tokens.keys()) embedding[id * WIDTH + BIAS] = embedding[id * WIDTH + dimensionOf(id)] = 1;

  // A scripted token predicts the next one. Any other starts the turn that follows the latest result.
  for (const [index, turn] of turns.entries()) {
    for (const [at, id] of turn.entries()) output[(turn[at + 1] ?? end) * WIDTH + dimensionOf(id)] = 20;
    output[turn[0]! * WIDTH + OTHER] = index === 0 ? 20 : 10;
    if (index > 0) output[turn[0]! * WIDTH + SEEN + index - 1] = 15;
  }

  // The one attention head finds the latest result, in the dimension that rotary encoding leaves still.
  const [query, key, value, attended] = [matrix(), matrix(), matrix(), matrix()];
  query[(WIDTH - 1) * WIDTH + BIAS] = 3;
  for (const index of results.keys()) {
    key[(WIDTH - 1) * WIDTH + RESULT + index] = 3 * (index + 1);
    value[index * WIDTH + RESULT + index] = 1;
    attended[(SEEN + index) * WIDTH + index] = 1 / 8;
  }

  const ones = matrix(1).fill(1);
  const block = { attn_norm: ones, attn_q: query, attn_k: key, attn_v: value, attn_output: attended };
  const idle = { ffn_norm: ones, ffn_gate: matrix(), ffn_up: matrix(), ffn_down: matrix() };
  const layer = Object.entries({ ...block, ...idle }).map(([name, data]) => [`blk.0.${name}`, data] as const);
  const metadata = {
    'general.architecture': typed.text('llama'),
    'general.name': typed.text('scripted'),
    'llama.context_length': typed.count(131_072),
    'llama.embedding_length': typed.count(WIDTH),
    'llama.feed_forward_length': typed.count(WIDTH),
    'llama.block_count': typed.count(1),
    'llama.attention.head_count': typed.count(1),
    'llama.attention.layer_norm_rms_epsilon': typed.number(1e-6),
    'llama.rope.freq_base': typed.number(1e9),
    'tokenizer.ggml.model': typed.text('llama'),
    'tokenizer.ggml.tokens': typed.texts(tokens.map(({ text }) => text)),
    'tokenizer.ggml.scores': typed.numbers(tokens.map(() => 0)),
    'tokenizer.ggml.token_type': typed.integers(tokens.map(({ type }) => type)),
    'tokenizer.ggml.eos_token_id': typed.count(end),
    'tokenizer.ggml.add_space_prefix': typed.flag(false),
    'tokenizer.chat_template': typed.text(TEMPLATE),
  };
  return encodeGguf(
    metadata,
    { token_embd: embedding, output, output_norm: ones, ...Object.fromEntries(layer) },
    WIDTH,
  );
}
