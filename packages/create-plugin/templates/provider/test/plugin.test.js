import { test } from 'node:test';
import { chatWire, providerConformance } from '@troupejs/testing';
import plugin from '../dist/index.js';

// `wire` is the protocol of the mock service: chatWire, responsesWire, messagesWire or geminiWire.
const example = { plugin, wire: chatWire, model: '__id__/some-model' };

for (const { name, run } of providerConformance(example)) await test(name, run);
