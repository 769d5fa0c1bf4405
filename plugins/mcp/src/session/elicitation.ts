import type {
  ElicitRequestParams,
  ElicitResult,
  PrimitiveSchemaDefinition as Field,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Run } from '@troupejs/core';
import { userSlot, type Question } from '@troupejs/kit/contracts';

/** Puts a server's form to the user, one question for each field. With nobody there, it is declined. */
export async function elicit(request: ElicitRequestParams, server: string, run: Run): Promise<ElicitResult> {
  if (request.mode === 'url') return { action: 'decline' };
  const fields = Object.entries(request.requestedSchema.properties);
  const consent = {
    question: `The MCP server "${server}" asks: ${request.message}`,
    options: [{ label: 'Accept' }, { label: 'Decline' }],
  };
  const user = run.services.find(userSlot);
  if ((await user?.answer?.([consent], run))?.[0] !== 'Accept') return { action: 'decline' };
  const answers = fields.length > 0 ? await user?.answer?.(fields.map(toQuestion), run) : [];
  if (!answers) return { action: 'cancel' };

  const given = fields.flatMap(([name, field], index) => {
    const value = answers[index]?.trim() ? toValue(answers[index].trim(), field) : field.default;
    return value === undefined ? [] : [[name, value]];
  });
  const content = Object.fromEntries(given) as ElicitResult['content'];
  const mismatch = new AjvJsonSchemaValidator().getValidator(request.requestedSchema)(content).errorMessage;
  if (mismatch === undefined) return { action: 'accept', content };
  run.emit({ type: 'notice', severity: 'warning', message: `Your answers were not sent to "${server}". ${mismatch}` });
  return { action: 'cancel' };
}

function toQuestion([name, field]: [string, Field]): Question {
  const usual = field.default === undefined ? '' : ` (default: ${String(field.default)})`;
  const question = [field.title ?? name, field.description].filter(Boolean).join(': ') + usual;
  return { question, options: choicesOf(field)?.map((label) => ({ label })), multiple: field.type === 'array' };
}

function choicesOf(field: Field): string[] | undefined {
  if (field.type === 'boolean') return ['yes', 'no'];
  const holder = field.type === 'array' ? field.items : field;
  if ('enum' in holder) return holder.enum;
  return ('oneOf' in holder ? holder.oneOf : 'anyOf' in holder ? holder.anyOf : undefined)?.map(
    (choice) => choice.const,
  );
}

/** What cannot be read as the field's type stays text, and is then reported as not fitting. */
function toValue(answer: string, { type }: Field): unknown {
  if (type === 'array') return answer.split(/\s*,\s*/);
  if (type === 'boolean') return /^(y|yes|true)$/i.test(answer) || (/^(n|no|false)$/i.test(answer) ? false : answer);
  return type === 'string' || Number.isNaN(Number(answer)) ? answer : Number(answer);
}
