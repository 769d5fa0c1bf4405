import { phases, type Middleware, type Run } from '@troupejs/core';
import { displayPath, inRevision } from '@troupejs/kit/files';
import { findFiles, FormatReader } from '@troupejs/kit/formats';
import { plural } from '@troupejs/kit/text';
import { reads, warnOnce } from '@troupejs/kit/tools';

/** A resource may be a glob for a whole source tree, and all of it goes with every request. */
const MOST_CHARACTERS = 200_000;
const READING = { name: 'read', description: '', parameters: {}, can: ['read' as const], run: () => '' };

/** Puts the files that an agent lists under `resources` into its prompt, as far as it may read them. */
export const resources: Middleware = {
  name: 'kiro-resources',
  order: phases.extend,
  async system(prompt, run) {
    const { source, native } = run.agent;
    const patterns = source.format === 'kiro' ? ((native?.resources ?? []) as readonly string[]) : [];
    if (patterns.length === 0) return prompt;
    const { environment } = run.services;
    const paths = new Set(
      (await Promise.all(patterns.map((pattern) => findFiles(pattern, [environment.cwd], environment)))).flat(),
    );

    const sections: string[] = [];
    const leftOut: string[] = [];
    let room = MOST_CHARACTERS;
    for (const path of paths) {
      const name = displayPath(path, run.services.environment);
      const text = room > 0 ? await read(path, run) : undefined;
      if (text === undefined || text.length > room) leftOut.push(name);
      // Steering files and `AGENTS.md` are there already.
      else if (!prompt.includes(text)) {
        sections.push(`The file ${name}:\n\n${text}`);
        room -= text.length;
      }
    }
    if (leftOut.length > 0) {
      const cause = `they cannot be read, a rule keeps them from it, or they pass ${MOST_CHARACTERS} characters in all`;
      warnOnce(
        run,
        `${run.agent.id} runs without ${plural(leftOut.length, 'resource')}, such as ${leftOut[0]}: ${cause}.`,
      );
    }
    return [prompt, ...sections].join('\n\n');
  },
};

async function read(path: string, run: Run): Promise<string | undefined> {
  const { decision } = await run.judge({
    tool: READING,
    input: { path },
    effects: [await reads(run, inRevision(path, run.services.environment))],
  });
  const { scope } = run.agent.source;
  // The user's own agent may name their files anywhere, which is as good as an approval.
  if (decision === 'deny' || (decision === 'ask' && scope === 'project')) return undefined;
  const text = new FormatReader(run.services).tryText({ path, scope: scope === 'user' ? scope : 'project' });
  return typeof text === 'string' ? text.replaceAll('\r\n', '\n').trim() : undefined;
}
