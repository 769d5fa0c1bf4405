import type { Middleware } from '@troupejs/core';
import { closing, closingTurn } from './closing.ts';
import { interruptions } from './interruptions.ts';
import { news } from './news.ts';

/** All of it is told in new messages, because providers cache and sign what they have been sent. */
export const situation: readonly Middleware[] = [news, closing, closingTurn, interruptions];
