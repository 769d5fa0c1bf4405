import { errorCode } from '../files/index.ts';

/** Runs synchronous work on hostile input, such as a pattern that can backtrack for hours. Throws `problem` when late. */
export function withinTime<T>(ms: number, problem: string, work: () => T): T {
  try {
    // Only a script's timeout can stop code that never yields.
    return process.getBuiltinModule('node:vm').runInNewContext('work()', { work }, { timeout: ms }) as T;
  } catch (error) {
    throw errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Error(problem, { cause: error }) : error;
  }
}
