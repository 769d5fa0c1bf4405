import license from 'rollup-plugin-license';
import manifest from './package.json' with { type: 'json' };

export default {
  input: 'dist/troupe.js',
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  // What is installed beside the bundle holds programs, which cannot be bundled. cosmiconfig's .ts loader is not used.
  external: [...Object.keys(manifest.dependencies), 'typescript'],
  plugins: [license({ thirdParty: { output: 'bundle/THIRD-PARTY-LICENSES.txt' } })],
  output: { dir: 'bundle', cleanDir: true },
};
