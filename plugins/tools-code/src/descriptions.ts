// Formats show these under their own names for tools and arguments, so none of them names either.
export const descriptions = {
  definition: 'Finds where a symbol is defined, from one place where it is used.',
  usages: 'Finds every use of a symbol, by meaning and not by text.',
  hover: "Shows a symbol's type and documentation.",
  diagnostics: "Shows a file's compiler and linter errors.",
  rename: 'Renames a symbol throughout the project.',
};
