import { TroupeError } from '@troupejs/core';
import { describeTrustRequest, surveyTrust, type Command, type Terminal } from '@troupejs/kit/contracts';
import { revealed } from '@troupejs/kit/text';
import type { ProjectTrust } from './store.ts';

export function trustCommand(trust: ProjectTrust): Command {
  return {
    name: 'trust',
    summary: 'Show what this project wants to run, and approve it',
    flags: [
      { flags: '-y, --yes', description: 'approve without asking' },
      { flags: '--revoke', description: 'forget every approval for this project' },
    ],
    async run({ runtime, terminal, flags, signal }) {
      const say = (line: string): boolean => terminal.stdout.write(`${line}\n`);
      const project = revealed(runtime.environment.projectRoot);
      if (flags.revoke) {
        await trust.revoke();
        say(`Nothing in ${project} is trusted now.`);
        return 0;
      }
      const held = await surveyTrust(runtime);
      for (const summary of Object.values(trust.approved())) say(`Approved before: ${revealed(summary)}`);
      if (held.length === 0) {
        say(`Nothing in ${project} is waiting for trust.`);
        return 0;
      }
      say(`${project} wants to:`);
      for (const request of held) say(`  - ${describeTrustRequest(request, runtime.environment)}`);
      if (!flags.yes && !(await confirm(terminal, signal))) {
        say('Nothing was approved.');
        return 1;
      }
      await trust.approve(held);
      say('Approved. Whatever changes, or is added by the code that may now run, will wait for "troupe trust" again.');
      return 0;
    },
  };
}

async function confirm({ stdin, stdout }: Terminal, signal: AbortSignal): Promise<boolean> {
  if (!stdin.isTTY) throw new TroupeError('no-terminal', 'There is no terminal to ask on. To approve, add --yes.');
  const lines = (await import('node:readline/promises')).createInterface({ input: stdin, output: stdout });
  const answer = await lines.question('Approve all of this? [y/N] ', { signal }).catch(() => '');
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
