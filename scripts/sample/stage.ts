import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import type { Inventory } from './scene/page';

/** What each pixel shows, row by row. */
export interface Surfaces {
  /** Millimetres along the camera's axis. */
  depth: Uint16Array;
  /** The id of the object seen, or 0 for the room and its fittings. */
  objectIds: Uint8Array;
}

export interface Stage {
  inventory: Inventory;
  /** A frame of the walk, as a PNG. */
  picture(frame: number): Promise<Buffer>;
  surfaces(frame: number): Promise<Surfaces>;
}

const CHROMIUM_FLAGS = [
  // Software rendering, so that the pixels do not depend on a graphics card.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

const fromDataUrl = (url: string) => Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');

async function decodeSurfaces(png: Buffer): Promise<Surfaces> {
  const rgb = await sharp(png).removeAlpha().raw().toBuffer();
  const pixels = { length: rgb.length / 3 };
  return {
    depth: Uint16Array.from(pixels, (_, i) => rgb.readUInt16BE(3 * i)),
    objectIds: Uint8Array.from(pixels, (_, i) => rgb.readUInt8(3 * i + 2)),
  };
}

/** Builds the room in headless Chromium and lends it to `use`. */
export async function withStage<T>(use: (stage: Stage) => Promise<T>): Promise<T> {
  const bundle = await build({ entryPoints: [join(import.meta.dirname, 'scene/page.ts')], bundle: true, write: false });
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage();
    page.on('console', (message) => {
      if (message.type() === 'error') console.error(message.text());
    });
    for (const script of bundle.outputFiles) await page.evaluate(script.text);
    return await use({
      inventory: await page.evaluate(() => window.room.inventory),
      picture: async (frame) => fromDataUrl(await page.evaluate((at) => window.room.picture(at), frame)),
      surfaces: async (frame) =>
        decodeSurfaces(fromDataUrl(await page.evaluate((at) => window.room.surfaces(at), frame))),
    });
  } finally {
    await browser.close();
  }
}
