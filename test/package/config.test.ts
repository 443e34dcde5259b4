// What can be checked of the installers without building them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { Ajv } from 'ajv'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import manifest from '../../package.json' with { type: 'json' }
import { FUSES, setFuses } from '../../scripts/fuses.ts'
import { tempFolder } from '../support/folder.ts'

const ROOT = join(import.meta.dirname, '../..')
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8')
const config = parse(read('electron-builder.yml'))
const ofBuilder = createRequire(import.meta.resolve('electron-builder'))
const KNOWN_FUSES = Object.keys(FuseV1Options).filter((name) => Number.isNaN(Number(name)))

it("is valid by electron-builder's own schema", () => {
  const schema = ofBuilder('app-builder-lib/scheme.json')
  const isValid = new Ajv({ strict: false }).compile(schema)
  expect([isValid(config), isValid.errors]).toEqual([true, null])
  expect(isValid({ ...config, mac: { ...config.mac, hardenRuntime: true } })).toBe(false)
})

it('names only files that are there', () => {
  const { icon, afterPack, mac, nsis } = config
  const named = [icon, afterPack, mac.entitlements, mac.entitlementsInherit, nsis.include]
  expect(named.filter((file) => !existsSync(join(ROOT, file)))).toEqual([])
})

it('gives the app the identity by which each system delivers its notifications', () => {
  const notifier = read('src/main/desktop/notifications/native-notifier.ts')
  const [activator] = /\{[0-9A-F-]{36}\}/.exec(read(config.nsis.include))!
  expect(notifier).toContain(`APP_ID = '${config.appId}'`)
  expect(notifier).toContain(`TOAST_ACTIVATOR = '${activator}'`)
  // Electron adds the activator to the shortcut of this name, or else makes a second one.
  expect(config.nsis.shortcutName).toBe(manifest.productName)
  expect(manifest.desktopName).toBe(`${config.appId}.desktop`)
  expect(config.mac.extendInfo.NSUserNotificationAlertStyle).toBe('alert')
})

it("does not turn Chromium's sandbox off in the AppImage's menu entry", async () => {
  const AppImage = ofBuilder('app-builder-lib/out/targets/appimage/AppImageTarget.js').default
  const packager = { config, platformSpecificBuildOptions: config.linux, appInfo: {} }
  const target = new AppImage('appImage', packager, { computeDesktopEntry: (_options, command) => command })
  expect(await target.desktopEntry.value).toBe('AppRun %U')
})

it('states every fuse, and documents each as it is set', () => {
  expect(Object.keys(FUSES).toSorted()).toEqual(KNOWN_FUSES.toSorted())
  for (const [name, isOn] of Object.entries(FUSES))
    expect(read('docs/security.md')).toMatch(new RegExp(`\`${name}\` +\\| ${isOn ? 'on' : 'off'} `))
})

/** Fuses as they lie in Electron's binary: a marker, the format's version, their number, and a digit for each. */
function binaryWith(fuses: number) {
  const file = join(tempFolder(), 'electron')
  writeFileSync(file, `dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01${String.fromCharCode(fuses)}${'1'.repeat(fuses)}`)
  return file
}

it('sets them all', async () => {
  const binary = binaryWith(KNOWN_FUSES.length)
  await setFuses(binary)
  const wire = await getCurrentFuseWire(binary)
  expect(Object.fromEntries(KNOWN_FUSES.map((name) => [name, wire[FuseV1Options[name]] === FuseState.ENABLE]))).toEqual(
    FUSES,
  )
})

it('refuses to package an Electron that has a new fuse', async () => {
  await expect(setFuses(binaryWith(KNOWN_FUSES.length + 1))).rejects.toThrow('strictlyRequireAllFuses')
})
