const jsc = {
  target: 'es2023',
  parser: { syntax: 'typescript', decorators: true },
  transform: { legacyDecorator: true, decoratorMetadata: true },
};

const shared = {
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc }] },
  setupFilesAfterEnv: ['<rootDir>/test/support/clean-up.ts'],
  modulePathIgnorePatterns: ['/dist/', '/bundle/', '(packages|plugins)/[^/]+/lib/', '/example/'],
  moduleNameMapper: {
    '^#test/(.+)$': '<rootDir>/test/support/$1.ts',
    '^@troupejs/kit/(.+)$': '<rootDir>/packages/kit/src/$1/index.ts',
    '^@troupejs/([^/]+)$': ['<rootDir>/packages/$1/src/index.ts', '<rootDir>/plugins/$1/src/index.ts'],
  },
};

export default {
  testTimeout: 30_000,
  maxWorkers: '100%',
  projects: [
    { ...shared, displayName: 'offline', testRegex: '(?<!\\.real)\\.test\\.ts$' },
    // These suites need a program that npm does not install.
    { ...shared, displayName: 'real', testRegex: '\\.real\\.test\\.ts$' },
  ],
};
