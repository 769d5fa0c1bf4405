// npm runs scripts from the repository's root, but the user means the folder where they typed the command.
process.chdir(process.env.INIT_CWD ?? '.');
await import(new URL('../packages/cli/bundle/troupe.js', import.meta.url).href);
