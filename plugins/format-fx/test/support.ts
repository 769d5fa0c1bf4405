import { openProject } from '#test/formats';
import fx from '../src/index.ts';

export const profile = (fields = {}) => ({ description: 'Looks around.', ...fields });
export const open = (files, options?) => openProject(fx, files, options);
/** A home folder whose one profile, `scout`, has these keys. */
export const scout = (fields: object, options?, files = {}) =>
  open({ '~/.fx/agents/scout/profile.json': profile(fields), ...files }, options);
