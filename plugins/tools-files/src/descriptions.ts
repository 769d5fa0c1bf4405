// Formats show these under their own names for tools and arguments, so none of them names either.
export const descriptions = {
  read: 'Reads text, a PDF or a notebook as numbered lines, up to 2000 at a time, or shows an image.',
  write: 'Creates a file and its folders, or replaces all of a file that you have read.',
  edit: 'Replaces exact text in a file. Copy it with its indentation and without line numbers, and take in enough to make it unique.',
  notebook_edit: 'Changes one cell of a Jupyter notebook.',
  patch:
    'Changes, adds, moves or deletes several files at once, all or nothing. Takes a unified diff or a "*** Begin Patch" envelope, with about 3 unchanged lines around each change.',
  delete: 'Deletes one file or link.',
  list: 'Lists the entries of one folder. Folders end in "/".',
  glob: 'Finds files by a wildcard such as "src/**/*.ts". One with no "/" matches at any depth. Skips what git ignores.',
  find_path: 'Finds files by a fuzzy match on their paths, best first.',
  grep: 'Searches the contents of files. Skips what git ignores, unless you name it.',
};
