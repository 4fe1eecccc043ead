import { readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { tempFolder } from '../process/cleanup.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromDebianWithLibraries } from '../programs/debian.ts';

export const chromiumRoot = (): Promise<string> =>
  fromDebianWithLibraries('chromium', [
    'chromium-headless-shell',
    'chromium-common',
    'fonts-inter',
    'fonts-dejavu-core',
  ]);

/** Beside Playwright's own, which switch background networking off. No name resolves, so only loopback is in reach. */
const FLAGS = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/** The tree's own fonts and no others, so that a page is laid out alike on every machine. */
function fontsConfig(root: string, cache: string): string {
  const alias = (family: string, font: string): string =>
    `<alias binding="same"><family>${family}</family><prefer><family>${font}</family></prefer></alias>`;
  return `<fontconfig>
    <dir>${join(root, 'usr/share/fonts')}</dir>
    <cachedir>${cache}</cachedir>
    ${['system-ui', 'sans', 'sans-serif'].map((family) => alias(family, 'Inter')).join('')}
    ${alias('monospace', 'DejaVu Sans Mono')}
  </fontconfig>`;
}

/** The program, and the folders of the tree that hold its libraries. */
export function chromiumIn(root: string): { program: string; libraryPath: string } {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' });
  const folders = paths.filter((path) => /^(?:usr\/)?lib\/\w+-linux-gnu(?:\/pulseaudio)?$/.test(path));
  return {
    program: join(root, 'usr/lib/chromium/chromium-headless-shell'),
    libraryPath: folders.map((folder) => join(root, folder)).join(':'),
  };
}

/** Debian's headless Chromium, driven by Playwright. */
export const startChromium = () =>
  withTeardown(async (defer) => {
    const root = await chromiumRoot();
    const home = tempFolder('chromium');
    defer(home.remove);
    const fonts = join(home.path, 'fonts.conf');
    await writeFile(fonts, fontsConfig(root, join(home.path, 'fonts')));

    const { program, libraryPath } = chromiumIn(root);
    const browser = await chromium.launch({
      executablePath: program,
      args: FLAGS,
      env: { HOME: home.path, LD_LIBRARY_PATH: libraryPath, FONTCONFIG_FILE: fonts },
    });
    defer(() => browser.close());
    return { browser };
  });
