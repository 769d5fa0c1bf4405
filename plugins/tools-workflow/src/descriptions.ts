// Formats show these under their own names for tools and arguments, so none of them names either.
export const descriptions = {
  todo_write:
    'Replaces your to-do list, which the user sees. Use it for work of three or more steps, and update it as each one ends.',
  todo_read: 'Shows your to-do list.',
  ask_user: 'Asks the user. Only for a decision that is theirs and that you cannot work out.',
  plan: 'Shows the user your plan for a complex task, in Markdown. It changes no files.',
};
