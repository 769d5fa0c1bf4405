import { printer, type CommandContext } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { painter } from '@troupejs/kit/text';
import { accountFor } from './account.ts';
import { checkUp } from './checks.ts';
import { render } from './render.ts';

export async function doctor(context: CommandContext): Promise<number> {
  const { runtime, terminal, flags } = context;
  const { environment } = runtime;
  const found = await accountFor(runtime);
  const items = found.map((item) => ({ ...item, path: displayPath(item.path, environment) }));
  const checks = await checkUp(runtime);
  const print = printer(context);
  if (flags.json) print.json({ items, checks });
  else print.styled(render(items, checks, painter(terminal.stdout, environment.env)));
  return items.some(({ mayRestrict }) => mayRestrict) ? 1 : 0;
}
