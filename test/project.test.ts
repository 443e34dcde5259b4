import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Ajv } from 'ajv'
import { expect, it } from 'vitest'
import { tempFolder } from './support/folder.ts'

const root = join(import.meta.dirname, '..')

it.each(readdirSync(join(root, 'schemas')).filter((name) => name.endsWith('.json')))(
  '%s is a valid JSON Schema',
  (name) => {
    const ajv = new Ajv()
    const valid = ajv.validateSchema(JSON.parse(readFileSync(join(root, 'schemas', name), 'utf8')))
    expect({ valid, errors: ajv.errors }).toEqual({ valid: true, errors: null })
  },
)

it('has types that match its schemas', () => {
  expect(spawnSync(process.execPath, ['scripts/generate-types.ts', '--check'], { cwd: root }).status).toBe(0)
})

it('runs the scenario to one booking, printing each record', () => {
  const printed = execFileSync(process.execPath, ['scripts/scenario.ts'], { cwd: root, encoding: 'utf8' })
  expect(printed).toMatch(/packet ─.*evidence ─.*request ─.*decision ─.*claim ─.*receipt ─.*report ─.*completed: /s)
})

it('has a linter that refuses an import against the grain', () => {
  const folder = tempFolder()
  const wrong = {
    'src/main/agent/a.ts': '../store/store.ts',
    'src/main/agent/providers/b.ts': '../../connections/registry.ts',
    'src/main/domain/c.ts': '../engine/engine.ts',
    'src/main/engine/d.ts': 'electron',
    'src/main/engine/e.ts': 'better-sqlite3',
    'src/main/cli/f.ts': '../engine/gate.ts',
    'src/main/store/g.ts': '@strands-agents/sdk',
    'src/renderer/ui/h.ts': '../../main/domain/time.ts',
    'src/renderer/features/jobs/i.ts': 'node:fs',
  }
  for (const [file, module] of Object.entries({ ...wrong, 'src/main/engine/fine.ts': '../store/store.ts' })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true })
    writeFileSync(join(folder, file), `export { thing } from '${module}'\n`)
  }
  copyFileSync(join(root, '.oxlintrc.json'), join(folder, '.oxlintrc.json'))
  const { stdout } = spawnSync(process.execPath, [join(root, 'node_modules/oxlint/bin/oxlint'), '--format=json'], {
    cwd: folder,
  })
  const refused = JSON.parse(String(stdout)).diagnostics.filter(({ code }) => code.includes('no-restricted-imports'))
  expect(refused.map(({ filename }) => filename).toSorted()).toEqual(Object.keys(wrong).toSorted())
})

it('has docs whose links all lead somewhere', () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const pages = [
    'README.md',
    ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
  ]
  const broken = pages.flatMap((page) =>
    [...readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, path, anchor]) => {
        const target = path ? join(root, dirname(page), path) : join(root, page)
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page} ${link}`
      },
    ),
  )
  expect(broken).toEqual([])
})
