package dev.spar.runtime.library.sequence;

import static dev.spar.core.function.SplFunction.OnCursor.DELAYED;
import static dev.spar.core.function.SplFunction.Records.PASSES;

import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.pattern.Regex;
import dev.spar.core.step.Capture;
import dev.spar.core.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches each member of a sequence or cursor for a regular expression. */
public final class RegexFunctions {
  private RegexFunctions() {}

  @SplFunction(
      form = "A.regex(pattern, text; names, ...)",
      doc =
          "For each member whose text has a match, a record of the first match's groups; or the"
              + " member itself if the pattern has no group.",
      cursor = DELAYED,
      records = PASSES)
  @Example(spl = "[\"a=1\",\"x\"].regex(\"(.)=(.)\";k,v)", gives = "[{k:\"a\", v:\"1\"}]")
  public static Step regex(
      String pattern,
      MemberExpr text,
      List<@Nullable FieldName> names,
      @Option(letter = 'c', doc = "Ignore the case of ASCII letters.") boolean anyCase,
      @Option(letter = 'u', doc = "With c, of all letters.") boolean unicode) {
    Regex compiled = Regex.of(pattern, anyCase, unicode);
    String[] groups = new String[compiled.groupCount()];
    if (groups.length > 0 && !names.isEmpty() && names.size() != groups.length) {
      throw SplException.badArgument(
          "regex needs a name for each of the pattern's " + groups.length + " groups");
    }
    for (int i = 0; i < groups.length; i++) {
      FieldName name = names.isEmpty() ? null : names.get(i);
      groups[i] = name == null ? "_" + (i + 1) : name.name();
    }
    return new Capture(compiled, text, Shape.of(groups));
  }
}
