// Formats show these under their own names for tools and arguments, so none of them names either.
export const descriptions = {
  shell:
    'Runs a command in a new shell, with no input and no terminal. "cd" and variables do not carry over. Long output is cut to its start and end, and saved whole in a file.',
  job_output: 'Shows what a job has printed since you last looked, and whether it still runs.',
  job_kill: 'Ends a job and everything that it started.',
};
