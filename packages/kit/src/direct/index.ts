export { writeBody, type History } from './body.ts';
export { countField, finishPart, textField } from './parts.ts';
