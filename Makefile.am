AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -iquote $(srcdir)/src $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion $(WERROR) $(SANITIZERS)
LDADD = libproftop.a $(DEPS_LIBS)
ARFLAGS = cr

bin_PROGRAMS = proftop
proftop_SOURCES = src/cli/main.c

noinst_LIBRARIES = libproftop.a
nodist_libproftop_a_SOURCES = rule_sets.c fallback_terminfo.c
CLEANFILES = $(nodist_libproftop_a_SOURCES)

rule_files = src/match/sets/default.rules src/match/sets/kernels.rules src/match/sets/layers.rules \
	src/match/sets/families.rules src/match/sets/samediff.rules
rule_sets.c: src/match/embed-rules $(rule_files)
	$(AM_V_GEN)(cd $(srcdir) && sh src/match/embed-rules $(rule_files)) >$@.tmp && mv $@.tmp $@
fallback_terminfo.c: src/tui/fallback.terminfo
	$(AM_V_GEN)entry=$$($(TIC) -0 -q -Q2 -I $(srcdir)/src/tui/fallback.terminfo | grep '^b64:') && \
	echo "const char fallback_terminfo[] = \"$$entry\";" >$@

# Documents and completions. Those made from the program's tables are kept in git, and a test finds them if stale.
dist_man_MANS = doc/proftop.1
dist_doc_DATA = README NEWS doc/tour.md doc/recording.md doc/numbers.md doc/rules.md doc/formats.md doc/sharing.md \
	doc/dl4j.md doc/install.md doc/performance.md doc/architecture.md
bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
fishdir = $(datadir)/fish/vendor_completions.d
dist_bash_DATA = contrib/completions/proftop
dist_zsh_DATA = contrib/completions/_proftop
dist_fish_DATA = contrib/completions/proftop.fish

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)"
	cp -R $(srcdir)/contrib/samples "$(DESTDIR)$(docdir)/"
	chmod -R u+w,a+rX "$(DESTDIR)$(docdir)/samples"
uninstall-local:
	rm -rf "$(DESTDIR)$(docdir)/samples"

update-reference: contrib/reference/reference
	$< man <$(srcdir)/doc/proftop.1.in >$(srcdir)/doc/proftop.1
	$< bash >$(srcdir)/$(dist_bash_DATA)
	$< zsh >$(srcdir)/$(dist_zsh_DATA)
	$< fish >$(srcdir)/$(dist_fish_DATA)

# Tests
unit_tests = tests/unit/scanner tests/unit/scanner_plain tests/unit/store tests/unit/tables tests/unit/timeline \
	tests/unit/calls tests/unit/tree tests/unit/rules tests/unit/keys tests/unit/long_list
check_PROGRAMS = contrib/reference/reference tests/unit/screen tests/fuzz/replay
TESTS = tests/cli/run.py
TESTS_ENVIRONMENT = PROFTOP_BUILD=$(abs_builddir) PYTHONDONTWRITEBYTECODE=1
if HAVE_CMOCKA
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
LDADD_UNIT = $(LDADD) $(CMOCKA_LIBS)
else
check-local:
	@echo "make check needs cmocka; on Debian, install libcmocka-dev and configure again" >&2; exit 1
endif
support = tests/unit/support.c tests/unit/support.h
contrib_reference_reference_SOURCES = contrib/reference/reference.c
tests_unit_scanner_SOURCES = tests/unit/scanner.c $(support)
tests_unit_scanner_LDADD = $(LDADD_UNIT)
# The same test, linked first with plain C builds of every file that has vector code.
tests_unit_scanner_plain_SOURCES = $(tests_unit_scanner_SOURCES) src/input/json/scanner.c src/input/json/tokens.c \
	src/input/json/repair.c src/input/json/values.c src/input/json/strict.c src/input/trace/spellings.c
tests_unit_scanner_plain_CPPFLAGS = $(AM_CPPFLAGS) -DNO_VECTOR_CODE
tests_unit_scanner_plain_LDADD = $(LDADD_UNIT)
tests_unit_store_SOURCES = tests/unit/store.c $(support)
tests_unit_store_LDADD = $(LDADD_UNIT)
tests_unit_tables_SOURCES = tests/unit/tables.c $(support)
tests_unit_tables_LDADD = $(LDADD_UNIT)
tests_unit_timeline_SOURCES = tests/unit/timeline.c $(support)
tests_unit_timeline_LDADD = $(LDADD_UNIT)
tests_unit_calls_SOURCES = tests/unit/calls.c $(support)
tests_unit_calls_LDADD = $(LDADD_UNIT)
tests_unit_tree_SOURCES = tests/unit/tree.c $(support)
tests_unit_tree_LDADD = $(LDADD_UNIT)
tests_unit_rules_SOURCES = tests/unit/rules.c $(support)
tests_unit_rules_LDADD = $(LDADD_UNIT)
tests_unit_keys_SOURCES = tests/unit/keys.c tests/unit/driver.c tests/unit/driver.h $(support)
tests_unit_keys_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_ROOT='"$(abs_srcdir)"'
tests_unit_keys_LDADD = $(LDADD_UNIT)
tests_unit_long_list_SOURCES = tests/unit/long_list.c tests/unit/driver.c tests/unit/driver.h $(support)
tests_unit_long_list_LDADD = $(LDADD_UNIT)
tests_unit_screen_SOURCES = tests/unit/screen.c tests/unit/driver.c tests/unit/driver.h
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c tests/fuzz/targets.c tests/fuzz/targets.h $(support)

bench: proftop
	$(srcdir)/contrib/bench/run.py --proftop ./proftop $(BENCH_FLAGS)
fuzz:
	$(srcdir)/tests/fuzz/run $(FUZZ_SECONDS)
.PHONY: bench fuzz update-reference

EXTRA_DIST = $(rule_files) src/match/embed-rules src/tui/fallback.terminfo doc/proftop.1.in \
	contrib/quickstart contrib/samples contrib/bench contrib/cluster contrib/packaging \
	tests/cli tests/data tests/screens tests/fuzz/run tests/fuzz/libfuzzer.c tests/fuzz/json.dict

libproftop_a_SOURCES = \
	src/analysis/activity.c src/analysis/activity.h \
	src/analysis/allocations.c src/analysis/allocations.h \
	src/analysis/call_columns.c src/analysis/call_columns.h \
	src/analysis/call_index.c src/analysis/call_index.h \
	src/analysis/call_lists.c src/analysis/call_lists.h \
	src/analysis/call_paths.c src/analysis/call_paths.h \
	src/analysis/calls.c src/analysis/calls.h \
	src/analysis/calls_front.c src/analysis/calls_front.h \
	src/analysis/chart.c src/analysis/chart.h \
	src/analysis/columns.c src/analysis/columns.h \
	src/analysis/compare.c src/analysis/compare.h \
	src/analysis/compare_story.c src/analysis/compare_story.h \
	src/analysis/coverage.h \
	src/analysis/devices.c src/analysis/devices.h \
	src/analysis/heading.c src/analysis/heading.h \
	src/analysis/hist.c src/analysis/hist.h \
	src/analysis/info.c src/analysis/info.h \
	src/analysis/job.c src/analysis/job.h \
	src/analysis/lane_merge.c src/analysis/lane_merge.h \
	src/analysis/levels.c src/analysis/levels.h \
	src/analysis/log_rows.c src/analysis/log_rows.h \
	src/analysis/memory.c src/analysis/memory.h \
	src/analysis/ops.c src/analysis/ops.h \
	src/analysis/page.c src/analysis/page.h \
	src/analysis/path_sums.c src/analysis/path_sums.h \
	src/analysis/path_tops.c \
	src/analysis/percentiles.c src/analysis/percentiles.h \
	src/analysis/ranks.c src/analysis/ranks.h \
	src/analysis/report.c src/analysis/report.h \
	src/analysis/row_details.c src/analysis/row_details.h \
	src/analysis/samples.c \
	src/analysis/scope.c src/analysis/scope.h \
	src/analysis/selection.c src/analysis/selection.h \
	src/analysis/slow_worker.c src/analysis/slow_worker.h \
	src/analysis/span_details.c src/analysis/span_details.h \
	src/analysis/step_samples.c src/analysis/step_samples.h \
	src/analysis/step_walls.c src/analysis/step_walls.h \
	src/analysis/steps.c src/analysis/steps.h \
	src/analysis/survey.c src/analysis/survey.h \
	src/analysis/table.c src/analysis/table.h \
	src/analysis/table_sort.c \
	src/analysis/timeline/describe.c src/analysis/timeline/describe.h \
	src/analysis/timeline/gaps.c src/analysis/timeline/gaps.h \
	src/analysis/timeline/index.c src/analysis/timeline/index.h \
	src/analysis/timeline/marks.c src/analysis/timeline/marks.h \
	src/analysis/timeline/view.c src/analysis/timeline/view.h \
	src/analysis/totals.c src/analysis/totals.h \
	src/analysis/totals_rows.c \
	src/analysis/tree.c src/analysis/tree.h \
	src/analysis/tree_order.c \
	src/analysis/value.c src/analysis/value.h \
	src/arrow/batch.c src/arrow/batch.h \
	src/arrow/flatbuffer.c src/arrow/flatbuffer.h \
	src/arrow/index.c src/arrow/index.h \
	src/arrow/reader.c src/arrow/reader.h \
	src/arrow/schema.c src/arrow/schema.h \
	src/arrow/writer.c src/arrow/writer.h \
	src/base/arena.c src/base/arena.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/bytemask.h \
	src/base/digits.h \
	src/base/error.c src/base/error.h \
	src/base/idmap.c src/base/idmap.h \
	src/base/memory.c src/base/memory.h \
	src/base/minmax.h \
	src/base/number_list.c src/base/number_list.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/progress.c src/base/progress.h \
	src/base/slice.h \
	src/base/sort.c src/base/sort.h \
	src/base/text.c src/base/text.h \
	src/base/turn.c src/base/turn.h \
	src/base/units.c src/base/units.h \
	src/base/vector.h \
	src/cli/commands.c src/cli/commands.h \
	src/cli/help.c src/cli/help.h \
	src/cli/messages.c src/cli/messages.h \
	src/cli/option_table.c \
	src/cli/options.c src/cli/options.h \
	src/cli/run.c src/cli/run.h \
	src/cli/run_compare.c \
	src/cli/run_convert.c \
	src/cli/run_job.c \
	src/cli/run_memory.c \
	src/cli/run_report.c \
	src/cli/run_rules.c \
	src/cli/run_spans.c \
	src/cli/session.c src/cli/session.h \
	src/draw/canvas.c src/draw/canvas.h \
	src/draw/chart.c src/draw/chart.h \
	src/draw/column_choice.c \
	src/draw/glyphs.h \
	src/draw/page.c src/draw/page.h \
	src/draw/table.c src/draw/table.h \
	src/draw/table_layout.c \
	src/draw/ticks.c src/draw/ticks.h \
	src/draw/timeline.c src/draw/timeline.h \
	src/input/args.c src/input/args.h \
	src/input/arrow_file.c src/input/arrow_file.h \
	src/input/bytes/blocks.c src/input/bytes/blocks.h \
	src/input/bytes/gzip.c \
	src/input/bytes/lines.c src/input/bytes/lines.h \
	src/input/bytes/source.c src/input/bytes/source.h \
	src/input/bytes/stream.c src/input/bytes/stream.h \
	src/input/bytes/utf16.c \
	src/input/bytes/zstd.c \
	src/input/copies.c src/input/copies.h \
	src/input/dialect/clang.c \
	src/input/dialect/dialect.c src/input/dialect/dialect.h \
	src/input/dialect/horovod.c \
	src/input/dialect/mxnet.c \
	src/input/dialect/onnxruntime.c \
	src/input/dialect/pytorch.c \
	src/input/dialect/rocprof.c \
	src/input/dialect/samediff.c \
	src/input/dialect/tensorflow.c \
	src/input/dialect/xla.c \
	src/input/files.c src/input/files.h \
	src/input/json/document.c src/input/json/document.h \
	src/input/json/event.c src/input/json/event.h \
	src/input/json/repair.c src/input/json/repair.h \
	src/input/json/scanner.c src/input/json/scanner.h \
	src/input/json/strict.c src/input/json/strict.h \
	src/input/json/tokens.c src/input/json/tokens.h \
	src/input/json/values.c src/input/json/values.h \
	src/input/load.c src/input/load.h \
	src/input/load_file.c src/input/load_file.h \
	src/input/options.h \
	src/input/recognise.c src/input/recognise.h \
	src/input/rows/cell_values.c src/input/rows/cell_values.h \
	src/input/rows/cells.c src/input/rows/cells.h \
	src/input/rows/layout.c src/input/rows/layout.h \
	src/input/rows/log_series.c src/input/rows/log_series.h \
	src/input/rows/reader.c src/input/rows/reader.h \
	src/input/rows/row.c src/input/rows/row.h \
	src/input/rows/spark.c src/input/rows/spark.h \
	src/input/saved.c src/input/saved.h \
	src/input/saved_header.c src/input/saved_header.h \
	src/input/trace/batch.c src/input/trace/batch.h \
	src/input/trace/doubts.c src/input/trace/doubts.h \
	src/input/trace/finish.c src/input/trace/finish.h \
	src/input/trace/header.c src/input/trace/header.h \
	src/input/trace/labelling.c src/input/trace/labelling.h \
	src/input/trace/lane_names.c src/input/trace/lane_names.h \
	src/input/trace/launches.c src/input/trace/launches.h \
	src/input/trace/pairing.c src/input/trace/pairing.h \
	src/input/trace/reader.c src/input/trace/reader.h \
	src/input/trace/samples.c src/input/trace/samples.h \
	src/input/trace/signatures.c src/input/trace/signatures.h \
	src/input/trace/spellings.c src/input/trace/spellings.h \
	src/input/trace/step_inference.c src/input/trace/step_inference.h \
	src/input/trace/steps.c src/input/trace/steps.h \
	src/input/trace/trace.c src/input/trace/trace.h \
	src/input/trace/trouble.c src/input/trace/trouble.h \
	src/input/trace/walk.c src/input/trace/walk.h \
	src/match/naming.c src/match/naming.h \
	src/match/pattern.c src/match/pattern.h \
	src/match/rule_sources.c src/match/rule_sources.h \
	src/match/rules.c src/match/rules.h \
	src/output/data.c src/output/data.h \
	src/output/dl4j.c src/output/dl4j.h \
	src/output/escape.c src/output/escape.h \
	src/output/export/arrow.c \
	src/output/export/header.c \
	src/output/export/log.c src/output/export/log.h \
	src/output/export/plan.c src/output/export/plan.h \
	src/output/export/profile.h \
	src/output/export/spark.c src/output/export/spark.h \
	src/output/export/trace.c \
	src/output/export/trace_event.c src/output/export/trace_event.h \
	src/output/export/trace_spans.c src/output/export/trace_spans.h \
	src/output/file.c src/output/file.h \
	src/output/rows.c src/output/rows.h \
	src/output/text.c src/output/text.h \
	src/output/web/html.c src/output/web/html.h \
	src/output/web/html_style.c src/output/web/html_style.h \
	src/output/web/svg.c src/output/web/svg.h \
	src/output/web/svg_page.c src/output/web/svg_page.h \
	src/output/web/svg_timeline.c src/output/web/svg_timeline.h \
	src/store/combine.c src/store/combine.h \
	src/store/depths.c src/store/depths.h \
	src/store/kind.c src/store/kind.h \
	src/store/lane.c src/store/lane.h \
	src/store/log.c src/store/log.h \
	src/store/nesting.c src/store/nesting.h \
	src/store/notice.c src/store/notice.h \
	src/store/packed.c src/store/packed.h \
	src/store/profile.c src/store/profile.h \
	src/store/series.c src/store/series.h \
	src/store/strings.c src/store/strings.h \
	src/store/tracks.c src/store/tracks.h \
	src/store/trie.c src/store/trie.h \
	src/store/tuple_index.c src/store/tuple_index.h \
	src/tui/actions.c \
	src/tui/axis.c src/tui/axis.h \
	src/tui/explorer.c src/tui/explorer.h \
	src/tui/exporting.c src/tui/exporting.h \
	src/tui/keys.c src/tui/keys.h \
	src/tui/loading.c src/tui/loading.h \
	src/tui/pane.c src/tui/pane.h \
	src/tui/panes/allocations.c \
	src/tui/panes/calls.c \
	src/tui/panes/columns.c \
	src/tui/panes/compare.c \
	src/tui/panes/details.c \
	src/tui/panes/devices.c \
	src/tui/panes/listing.c src/tui/panes/listing.h \
	src/tui/panes/memory.c \
	src/tui/panes/ops.c \
	src/tui/panes/ranks.c \
	src/tui/panes/steps.c \
	src/tui/panes/timeline.c src/tui/panes/timeline.h \
	src/tui/panes/timeline_moves.c \
	src/tui/panes/tree.c \
	src/tui/panes/tree_folds.c src/tui/panes/tree_folds.h \
	src/tui/prompt.c src/tui/prompt.h \
	src/tui/prompting.c src/tui/prompting.h \
	src/tui/result.c src/tui/result.h \
	src/tui/run.c \
	src/tui/scheduler.c \
	src/tui/screen.c \
	src/tui/setup.h \
	src/tui/terminal.c src/tui/terminal.h \
	src/tui/worker.c src/tui/worker.h
