// Run by the build, for the JSON Schema that editors read.
import * as z from 'zod/mini';
import { configSchema } from './schema.ts';

process.stdout.write(`${JSON.stringify(z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }), null, 2)}\n`);
