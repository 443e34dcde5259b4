// npm's `prepare`: builds, after `npm ci`, before `npm pack` and in an install from git. It may run on the system's Node.
const { execSync } = require('node:child_process')
const { existsSync, readdirSync, realpathSync, renameSync, unlinkSync } = require('node:fs')
const path = require('node:path')
const { name } = require('../package.json')

const ROOT = realpathSync(path.dirname(__dirname))

/**
 * To build from git, npm runs `npm install` in a temporary clone, and wrongly passes --global on to it. That installs no
 * build tools, sets aside the folder that is being installed, and leaves a link to the clone in its place.
 */
function undoGlobalLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isInClone, npm_config_global_prefix: prefix } = process.env
  if (!isInClone || !prefix) return
  const modules = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules')
  const installed = path.join(modules, name)
  if (!existsSync(installed) || realpathSync(installed) !== ROOT) return
  const setAside = readdirSync(modules).find((each) => new RegExp(`^\\.${name}-\\w{8}$`).test(each))
  if (!setAside) return
  unlinkSync(installed)
  renameSync(path.join(modules, setAside), installed)
}

function npm(command) {
  const ofOuterInstall = /^npm_config_(global|location|prefix|local_prefix|allow_scripts|dry_run)$/
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !ofOuterInstall.test(key)))
  execSync(`npm ${command}`, { cwd: ROOT, env, stdio: 'inherit' })
}

undoGlobalLinkToClone()
// `npm ci` ends by running this script again, with the tools in place.
npm(existsSync(path.join(ROOT, 'node_modules', 'electron-vite')) ? 'run -s build' : 'ci --include=dev')
