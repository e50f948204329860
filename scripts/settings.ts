// Writes the settings' schema into the manifest and into media/config.schema.json.
import fs from 'node:fs';
import { configSchema, editorSettings } from '../src/adapters/config/schemas';

function writeJson(file: string, value: unknown): void {
  fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
manifest.contributes.configuration.properties = editorSettings();
writeJson('package.json', manifest);
writeJson('media/config.schema.json', configSchema());
