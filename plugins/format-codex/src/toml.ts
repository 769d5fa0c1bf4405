export { stringify } from 'smol-toml';
