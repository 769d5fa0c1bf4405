#!/usr/bin/env node
import { main } from '@troupejs/runner';
import { demo } from './demo/index.ts';
import { PLUGINS } from './plugins.ts';

// Not awaited: chunks that load later import this one, and would wait for it for ever.
void main([...PLUGINS, demo(PLUGINS)]);
