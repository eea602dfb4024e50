package dev.spar.it;

import dev.spar.api.Reference;
import dev.spar.api.Reference.Example;
import dev.spar.api.Reference.Form;
import dev.spar.api.Reference.Option;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Makes the text of {@code docs/functions.md} from the declarations. */
final class ReferencePage {
  private static final String INTRODUCTION =
      """
      <!-- Generated from the declarations. CONTRIBUTING.md says how. -->
      # Functions

      `spl help NAME` prints an entry. Before the dot, `A` is a sequence, `P` a sequence of records, `T` a table, `r` a
      record, `cs` a cursor, `ch` a channel and `f` a file. `...` repeats what stands before it. Results are written
      so that types show: `7`, `7.0`, `7.5m` for a decimal, `date"2024-10-01"`, `{id:1}` for a record.

      | topic | functions |
      | --- | --- |
      """;

  private ReferencePage() {}

  static String of(Reference reference) {
    Map<String, Set<String>> topics = new TreeMap<>();
    Map<String, Integer> headings = new TreeMap<>(Map.of("functions", 1));
    StringBuilder entries = new StringBuilder();
    for (String name : reference.names()) {
      String title = name.isEmpty() ? "each" : name;
      // GitHub numbers the anchors of headings that differ only in letter case.
      int repeats = headings.merge(title.toLowerCase(Locale.ROOT), 1, Integer::sum) - 1;
      String link =
          "["
              + title
              + "](#"
              + title.toLowerCase(Locale.ROOT)
              + (repeats == 0 ? "" : "-" + repeats)
              + ")";
      entries.append("\n## ").append(title).append('\n');
      List<Option> above = List.of();
      for (Form form : reference.forms(name)) {
        topics.computeIfAbsent(form.topic(), topic -> new LinkedHashSet<>()).add(link);
        describe(form, above, entries);
        above = form.options();
      }
    }
    StringBuilder page = new StringBuilder(INTRODUCTION);
    topics.forEach(
        (topic, links) -> page.append("| " + topic + " | " + String.join(" ", links) + " |\n"));
    return page.append(entries).toString();
  }

  private static void describe(Form form, List<Option> above, StringBuilder page) {
    page.append("\n**`" + form.title() + "`** " + plain(form.doc()));
    if (form.options().size() > 1 && form.options().equals(above)) {
      page.append(" Options as above.\n");
    } else {
      page.append(form.options().isEmpty() ? "\n" : "\n\n");
      form.options()
          .forEach(
              option -> page.append("- `@" + option.letter() + "` " + plain(option.doc()) + "\n"));
    }
    if (form.examples().isEmpty()) {
      return;
    }
    page.append("\n```\n");
    for (Example example : form.examples()) {
      page.append(example.spl() + "  →  " + example.gives() + "\n");
    }
    page.append("```\n");
  }

  private static String plain(String text) {
    return text.replaceAll("[\\\\*_~<\\[$`]", "\\\\$0");
  }
}
