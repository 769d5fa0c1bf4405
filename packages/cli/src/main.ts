import { main } from '@troupejs/runner';
import { demo } from './demo/index.ts';
import { PLUGINS } from './plugins.ts';

void main([...PLUGINS, demo(PLUGINS)]);
