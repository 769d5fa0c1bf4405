import { phases, type ContentPart, type Middleware, type Run } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import type { ServerTools } from './tool-source.ts';

const LONGEST_INSTRUCTIONS = 4000;
const MOST_ATTACHMENTS = 20;
/** `@SERVER:URI`, without the punctuation of the sentence around it. */
const MENTION = /(?<=^|[\s(])@([^\s:@]+):([a-z][\w+.-]*:\S*[^\s.,;:!?)])/gi;

/** What a run is told as it starts: the instructions of its servers, and the resources that the user's message names. */
export function briefing(tools: ServerTools): Middleware {
  return {
    name: 'mcp-briefing',
    order: phases.extend,
    async system(prompt, run) {
      if (!run.parent && !run.request.isFromModel) await attachResources(run);
      const sections = tools
        .connectionsOf(run)
        .filter(
          ({ server, instructions }) =>
            instructions?.trim() && run.tools.some(({ mcp }) => mcp?.server === server.name),
        )
        .map(
          ({ server, instructions = '' }) =>
            `# What the MCP server "${server.name}" says about its own tools\n\n${bounded(instructions.trim())}`,
        );
      return sections.length > 0 ? [prompt, ...sections].join('\n\n') : prompt;
    },
  };
}

function bounded(text: string): string {
  return text.length > LONGEST_INSTRUCTIONS ? `${text.slice(0, LONGEST_INSTRUCTIONS)} [cut]` : text;
}

async function attachResources(run: Run): Promise<void> {
  const mentions = new Map(
    [...textOf({ content: run.request.prompt }).matchAll(MENTION)].map((found) => [found[0], found]),
  );
  const content: ContentPart[] = [];
  for (const [index, [mention, server = '', uri = '']] of [...mentions.values()].entries()) {
    const read =
      index < MOST_ATTACHMENTS ? await readResource(server, uri, run) : `A message takes ${MOST_ATTACHMENTS} at most.`;
    if (typeof read === 'string') {
      run.emit({ type: 'notice', severity: 'warning', message: `${mention} was not attached. ${read}` });
    } else {
      content.push({ type: 'text', text: `The user attached ${mention}:` }, ...read);
      run.emit({ type: 'notice', severity: 'info', message: `Attached ${mention}` });
    }
  }
  if (content.length > 0) run.post({ role: 'user', content, meta: { attachments: true } });
}

/** Its content, or why there is none. */
async function readResource(server: string, uri: string, run: Run): Promise<readonly ContentPart[] | string> {
  const tool = run.tools.find(({ mcp }) => mcp?.server === server && mcp.tool === 'read_resource');
  if (!tool) return `${run.agent.name} has no MCP server "${server}" with resources that it may read.`;
  const result = await run.invoke(tool.name, { uri }, { by: 'user' });
  return result.isError ? textOf(result) : result.content;
}
