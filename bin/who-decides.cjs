#!/usr/bin/env node
// The installed command. It starts on the system's Node, however old, and runs the command line on a current one.
// It is not built, so that it is there to explain when npm has run no scripts.
const { existsSync } = require('node:fs')
const path = require('node:path')

const OLDEST_NODE = 24
const ROOT = path.dirname(__dirname)
const COMMAND_LINE = path.join(ROOT, 'out', 'main', 'cli.cjs')
const WITH_LAUNCHER = path.join(__dirname, 'end-with-launcher.cjs')
const IS_WINDOWS = process.platform === 'win32'

function refuse(message) {
  process.exitCode = 1
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: { code: 'not_installed', message } }))
  else console.error(message)
}

function runHere() {
  // Beside the code, so that only whoever may change that can change this. Where it can't be written, Node does without.
  require('node:module').enableCompileCache(path.join(ROOT, 'out', 'compile-cache'))
  process.argv[1] = COMMAND_LINE
  require(COMMAND_LINE)
}

function runOn(node) {
  const child = require('node:child_process').spawn(
    node,
    ['--require', WITH_LAUNCHER, COMMAND_LINE, ...process.argv.slice(2)],
    {
      stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    },
  )
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
  // On Windows this would end it at once, and there the terminal tells every process itself.
  const passOn = (signal) => IS_WINDOWS || child.kill(signal)
  for (const signal of signals) process.on(signal, passOn)
  child.on('error', (error) => refuse(`The Node that came with Who Decides can't be started (${error.message}).`))
  child.on('exit', (code, signal) => {
    for (const each of signals) process.off(each, passOn)
    process.exitCode = code === null ? 1 : code
    if (signal) process.kill(process.pid, signal)
  })
}

/** The `node` package fetches this in its install script. Only the nearest is ours: one further up may be any version. */
function ownNode() {
  const folder = module.paths.map((each) => path.join(each, 'node')).find(existsSync)
  const file = folder && path.join(folder, 'bin', IS_WINDOWS ? 'node.exe' : 'node')
  return file && existsSync(file) ? file : null
}

function howToFetchNode() {
  const isInProject =
    ROOT.includes(`${path.sep}node_modules${path.sep}`) && !existsSync(path.join(ROOT, 'node_modules', 'node'))
  return isInProject
    ? 'In the project that installed it, run: npm approve-scripts node && npm rebuild node'
    : `Run: npm rebuild node --prefix "${ROOT}"`
}

if (!existsSync(COMMAND_LINE))
  refuse(
    'Who Decides has not been built: npm did not run its `prepare` script. ' +
      'In a clone, run `npm ci && npm pack`, and install the tarball that this makes.',
  )
else if (parseInt(process.versions.node, 10) >= OLDEST_NODE) runHere()
else if (ownNode()) runOn(ownNode())
else
  refuse(
    `Who Decides needs Node ${OLDEST_NODE}, and this is ${process.versions.node}. ` +
      `It brings its own, but npm did not run the script that fetches it.\n${howToFetchNode()}`,
  )
