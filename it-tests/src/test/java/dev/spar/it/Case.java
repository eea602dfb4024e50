package dev.spar.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A script and its right result. A case file holds any number of these, after an optional preface:
 *
 * <pre>
 * === name-of-the-case
 * =[3,1,2].sort()
 * --- an optional remark
 * [1, 2, 3]
 * </pre>
 */
record Case(String name, String script, String expected) {
  private static final Pattern HEADING = Pattern.compile("(?:\\A|\n)=== ");
  private static final Pattern DIVIDER = Pattern.compile("\n---[^\n]*\n");
  private static final Pattern READS_TEXT =
      Pattern.compile("\\b(file|T)(@\\w+)?\\(|\\.import\\b|\\b(?i:from)\\b");

  static List<Case> readAll(Path file) throws IOException {
    return HEADING.splitAsStream(Files.readString(file)).skip(1).map(Case::parse).toList();
  }

  private static Case parse(String text) {
    String[] halves = DIVIDER.split(text, 2);
    String[] nameAndScript = halves[0].split("\n", 2);
    if (halves.length < 2 || nameAndScript.length < 2) {
      throw new IllegalArgumentException("A case needs a script and a result: " + text);
    }
    return new Case(nameAndScript[0], nameAndScript[1], halves[1].strip());
  }

  /** An imported column of integers and floats may be all floats, so there 12.0 passes for 12. */
  boolean accepts(String result) {
    return Notation.agree(expected, result, READS_TEXT.matcher(script).find());
  }
}
