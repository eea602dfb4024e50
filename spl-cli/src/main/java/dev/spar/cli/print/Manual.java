package dev.spar.cli.print;

import dev.spar.api.Reference;
import dev.spar.api.Reference.Example;
import dev.spar.api.Reference.Form;
import dev.spar.api.Reference.Option;
import dev.spar.cli.io.UsageException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The function reference as text for a terminal. */
public final class Manual {
  private static final int WIDEST = 100;

  private final Reference reference;
  private final int width;

  /**
   * @param columns the terminal's width, or 0 if there is none
   */
  public Manual(Reference reference, int columns) {
    this.reference = reference;
    width = columns > 0 ? Math.min(columns, WIDEST) : WIDEST;
  }

  /** Every function's name, by topic. */
  public String index() {
    Map<String, Set<String>> topics = new TreeMap<>();
    for (String name : reference.names()) {
      for (Form form : reference.forms(name)) {
        topics
            .computeIfAbsent(form.topic(), topic -> new LinkedHashSet<>())
            .add(name.isEmpty() ? "A.()" : name);
      }
    }
    StringBuilder text = new StringBuilder();
    topics.forEach(
        (topic, names) ->
            text.append(topic).append('\n').append(wrap("  ", String.join(" ", names))));
    return text.toString();
  }

  public boolean has(String subject) {
    return !reference.forms(nameIn(subject)).isEmpty();
  }

  /** Each form of a function, which may be written as in a script: {@code A.sort@z()}. */
  public String entry(String subject) {
    String name = nameIn(subject);
    List<Form> forms = reference.forms(name);
    if (forms.isEmpty()) {
      String nearest = reference.nearest(name);
      throw new UsageException(
          "there is no function "
              + name
              + (nearest == null ? "" : ". Did you mean " + nearest + "?"));
    }
    StringBuilder text = new StringBuilder();
    for (Form form : forms) {
      text.append(form.title()).append('\n').append(wrap("  ", form.doc()));
      for (Option option : form.options()) {
        text.append(wrap("    @" + option.letter() + "  ", option.doc()));
      }
      for (Example example : form.examples()) {
        text.append("  Example: ").append(example.spl()).append('\n');
        text.append("    gives: ").append(example.gives()).append('\n');
      }
      text.append('\n');
    }
    return text.toString().stripTrailing();
  }

  private static String nameIn(String subject) {
    String head = subject.strip().split("[@(]", 2)[0];
    return head.substring(head.lastIndexOf('.') + 1);
  }

  private String wrap(String lead, String words) {
    StringBuilder text = new StringBuilder();
    StringBuilder line = new StringBuilder(lead);
    for (String word : words.split(" ")) {
      if (line.length() > lead.length() && line.length() + 1 + word.length() > width) {
        text.append(line).append('\n');
        line = new StringBuilder(" ".repeat(lead.length()));
      }
      line.append(line.length() > lead.length() ? " " : "").append(word);
    }
    return text.append(line).append('\n').toString();
  }
}
