export { chatWire } from './chat.ts';
export { deepSeekWire, openRouterWire } from './chat-services.ts';
export { awsFrame, azureWire, bedrockWire, vertexClaudeWire, vertexGeminiWire } from './clouds.ts';
export { geminiWire } from './gemini.ts';
export { messagesWire } from './messages.ts';
export { responsesWire } from './responses.ts';
export { listen, MOCK_KEY, startModelServer, type ModelServer } from './server.ts';
export { MOCK_USAGE } from './wire.ts';
export type { FailureKind, HttpAnswer, MockCall, MockReply, MockTurn, ReceivedRequest, Wire } from './wire.ts';
