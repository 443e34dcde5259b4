import './history.css'
import { Archive, History as HistoryIcon, Search, SearchX, SlidersHorizontal } from 'lucide-react'
import type { ReactNode } from 'react'
import { useSearch } from '../../data/history.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { Filters } from './Filters.tsx'
import { HistoryHead } from './HistoryHead.tsx'
import { Nothing } from './Nothing.tsx'
import { PagedList } from './PagedList.tsx'
import {
  type ChangeSearch,
  filtersInUse,
  mistakeIn,
  NO_FILTERS,
  type SearchForm,
  searchFrom,
  useSearchForm,
} from './search-form.ts'

interface Props {
  form: SearchForm
  change: ChangeSearch
}

function NoJobs({ form, change }: Props): ReactNode {
  const otherSide = (
    <Button onPress={() => change({ archived: !form.archived })}>
      {form.archived ? 'Leave the archive' : 'Look in the archive'}
    </Button>
  )
  if (form.text.trim() || filtersInUse({ ...form, archived: false }) > 0)
    return (
      <Nothing icon={SearchX} title={form.archived ? 'No archived job matches' : 'No job matches'}>
        <p>Try fewer words or fewer filters.</p>
        <div className="buttons">
          <Button onPress={() => change({ ...NO_FILTERS, text: '' })}>Clear the search</Button>
          {otherSide}
        </div>
      </Nothing>
    )
  return form.archived ? (
    <Nothing icon={Archive} title="The archive is empty">
      <p>Archiving hides a job that has ended, and keeps its whole record.</p>
      {otherSide}
    </Nothing>
  ) : (
    <Nothing icon={HistoryIcon} title="No jobs to show">
      <p>Every job is kept here, with its evidence, decisions and receipts, until it is archived.</p>
      {otherSide}
    </Nothing>
  )
}

function SearchBar({ form, change }: Props): ReactNode {
  const inUse = filtersInUse(form)
  return (
    <div className="buttons">
      <label className="field search-field">
        <Search />
        <input
          type="search"
          dir="auto"
          aria-label="Search the history"
          placeholder="Search jobs, evidence, decisions and receipts"
          maxLength={1000}
          value={form.text}
          onChange={(event) => change({ text: event.target.value })}
        />
      </label>
      <button
        type="button"
        className="button plain"
        aria-expanded={form.showsFilters}
        onClick={() => change({ showsFilters: !form.showsFilters })}
      >
        <SlidersHorizontal />
        {inUse > 0 ? `Filters (${inUse})` : 'Filters'}
      </button>
      {inUse > 0 && (
        <Button look="quiet" onPress={() => change(NO_FILTERS)}>
          Clear filters
        </Button>
      )}
    </div>
  )
}

export function History(): ReactNode {
  const [form, change] = useSearchForm()
  const settled = useSettled(form)
  const list = useSearch(searchFrom(settled))
  const mistake = mistakeIn(settled)
  return (
    <div className="page history">
      <HistoryHead current="history" />
      <SearchBar form={form} change={change} />
      {form.showsFilters && <Filters form={form} change={change} />}
      {mistake && (
        <Notice tone="caution" announce="status">
          {mistake}
        </Notice>
      )}
      <PagedList
        list={list}
        routeTo={({ id }) => ({ page: 'job', jobId: id, requestId: null, cameFrom: 'history' })}
        empty={<NoJobs form={settled} change={change} />}
      />
    </div>
  )
}
