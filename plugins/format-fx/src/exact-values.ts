import { types, type Field } from '@troupejs/kit/formats';
import { didYouMean } from '@troupejs/kit/text';

const LONGEST_ENTRY = 256;

/** Reads a profile as fx does: one value that is not exactly right, in letter case too, stops it loading. */
export class ExactValues {
  constructor(
    private readonly profile: string,
    private readonly file: Field,
  ) {}

  field(key: string): Field {
    const field = this.file.get(key);
    if (field.node?.repeated) this.refuse(field, `: ${key} is given twice. Keep one.`);
    return field;
  }

  text(key: string): string | undefined {
    const field = this.field(key);
    if (!field.exists) return undefined;
    return types.text.read(field.value) ?? this.refuse(field, `: ${key} must be a non-empty string`);
  }

  choice<T>(key: string, table: Readonly<Record<string, T>>): T | undefined {
    const value = this.text(key);
    if (value === undefined) return undefined;
    if (Object.hasOwn(table, value)) return table[value];
    const advice = didYouMean(value, Object.keys(table)) || ` Use one of ${Object.keys(table).join(', ')}.`;
    return this.refuse(this.file.get(key), `: unknown ${key} '${value}'.${advice}`);
  }

  names(key: string): string[] | undefined {
    const field = this.field(key);
    if (!field.exists) return undefined;
    const { value } = field;
    return Array.isArray(value) && value.every(isName) ? value : this.refuse(field, `: ${key} must be a list of names`);
  }

  refuse(field: Field, problem: string): undefined {
    field.fail('invalid-value', `profile '${this.profile}'${problem}`);
  }
}

function isName(item: unknown): item is string {
  return typeof item === 'string' && /^!?[^!\s](.*\S)?$/.test(item) && Buffer.byteLength(item) <= LONGEST_ENTRY;
}
