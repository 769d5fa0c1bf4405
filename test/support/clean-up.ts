import { afterEach } from '@jest/globals';
import { cleanUp } from '@troupejs/testing';

afterEach(cleanUp);
