// Bundles the package in the working folder: `index.js [library] [plugin] [program=ENTRY]`.
import * as forms from './forms.js';

for (const argument of process.argv.slice(2)) {
  const [form, entry] = argument.split('=');
  await forms[form](entry);
}
