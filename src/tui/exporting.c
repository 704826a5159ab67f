#include "tui/exporting.h"

#include "base/progress.h"
#include "output/data.h"
#include "output/file.h"
#include "output/text.h"

#include <unistd.h>

struct export
{
    char *path;
    struct output output;
    struct table_view view; /* with no table until writing starts */
    struct result *written;
};

static bool is_text(const char *path)
{
    return !strstr(path, ".json") && !strstr(path, ".csv") && !strstr(path, ".tsv");
}

static bool write_table(struct task *task, struct error *err)
{
    struct export *export = (struct export *)task->need.context;
    FILE *file = export->output.file;
    if (is_text(export->path)) {
        struct page page = { 0 };
        page_table(&page, (struct table *)export->view.table, 0);
        write_text(file, &page, &export->view, 0, false);
        page_free(&page);
    } else if (strstr(export->path, ".json")) {
        write_json(file, &export->view);
    } else {
        write_csv(file, &export->view, (struct csv_style){ .delimiter = strstr(export->path, ".tsv") ? '\t' : ',' });
    }
    bool ok = output_close(&export->output, !cancel_requested(), err);
    export->output.file = NULL;
    if (ok)
        task->result->caption = arena_printf(&task->result->page.arena, "Wrote %s to %s",
                                             format_plural((int64_t) export->view.count, "row").text, export->path);
    return ok;
}

bool exporting_start(struct explorer *explorer, const char *path, struct error *err)
{
    struct output output;
    if (!*path || same_text(path, "-") || access(path, F_OK) == 0)
        return error_set(err, ERROR_USAGE, "name a file that does not exist yet");
    char *own_path = mem_strdup(path);
    if (!output_open(&output, own_path, err)) {
        mem_free(own_path);
        return false;
    }
    explorer->export = NEW(struct export);
    *explorer->export = (struct export){ .path = own_path, .output = output };
    return true;
}

bool exporting_is_writing(const struct explorer *explorer)
{
    return explorer->export && explorer->export->view.table;
}

static void end_export(struct explorer *explorer)
{
    struct export *export = explorer->export;
    struct error unused;
    if (export->output.file)
        output_close(&export->output, false, &unused);
    result_drop(&export->written);
    mem_free(export->path);
    mem_free(export);
    explorer->export = NULL;
}

void exporting_cancel(struct explorer *explorer)
{
    if (!explorer->export)
        return;
    explorer_stop_work(explorer);
    end_export(explorer);
}

bool exporting_need(struct explorer *explorer, struct need *need)
{
    struct export *export = explorer->export;
    struct pane *pane = explorer_focused_pane(explorer);
    if (!export || (!export->view.table && explorer->task)) /* which is not needed, but may be reading the table */
        return false;
    if (export->written) {
        if (export->written->caption)
            explorer_say(explorer, "%s", export->written->caption);
        end_export(explorer);
        return false;
    }
    if (!export->view.table && !pane->type->table(pane, &export->view)) {
        error_set(&explorer->message, ERROR_USAGE, "there is no table to export");
        end_export(explorer);
        return false;
    }
    *need = (struct need){ &export->written, .run = write_table, .unfiltered = true, .context = export };
    return true;
}
