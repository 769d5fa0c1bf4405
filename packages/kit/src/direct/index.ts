export { failureIn } from '../ai-sdk/events.ts';
export { writeBody, type BodyParts, type Spelling } from './body.ts';
export { countField, finishPart, textField } from './parts.ts';
