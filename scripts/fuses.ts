// electron-builder runs this on each packed app, before it is signed.
import { join } from 'node:path'
import { flipFuses, type FuseV1Config, FuseV1Options, FuseVersion, getCurrentFuseWire } from '@electron/fuses'
import type { AfterPackContext, LinuxPackager } from 'electron-builder'

export const FUSES: Record<keyof typeof FuseV1Options, boolean> = {
  // These three would let any program run its own code as the app, with the app's access to the keychain.
  RunAsNode: false,
  EnableNodeOptionsEnvironmentVariable: false,
  EnableNodeCliInspectArguments: false,
  // These two stop the app's code from being changed or replaced under its signature.
  EnableEmbeddedAsarIntegrityValidation: true,
  OnlyLoadAppFromAsar: true,
  // The page has a protocol of its own.
  GrantFileProtocolExtraPrivileges: false,
  // The window has no cookies, and this would ask for the keychain at every start, before any secret is needed.
  EnableCookieEncryption: false,
  // The app ships no snapshot of its own.
  LoadBrowserProcessSpecificV8Snapshot: false,
  // Electron's default: WebAssembly's memory is bounded by guard pages.
  WasmTrapHandlers: true,
}

function binaryOf({ appOutDir, electronPlatformName, packager }: AfterPackContext): string {
  if (electronPlatformName === 'linux') return join(appOutDir, (packager as LinuxPackager).executableName)
  return join(appOutDir, `${packager.appInfo.productFilename}.${electronPlatformName === 'win32' ? 'exe' : 'app'}`)
}

/** Sets each fuse that the binary has, and fails if it has one that is not stated above. */
export async function setFuses(binary: string): Promise<void> {
  const wire = await getCurrentFuseWire(binary)
  const stated = Object.entries(FUSES)
    .map(([name, isOn]) => [FuseV1Options[name as keyof typeof FUSES], isOn] as const)
    .filter(([position]) => position in wire)
  await flipFuses(binary, {
    ...Object.fromEntries(stated),
    version: FuseVersion.V1,
    strictlyRequireAllFuses: true,
    // Apple silicon runs nothing whose signature is broken, and a build may have no certificate to sign with.
    resetAdHocDarwinSignature: true,
  } as FuseV1Config)
}

export default function afterPack(context: AfterPackContext): Promise<void> {
  return setFuses(binaryOf(context))
}
