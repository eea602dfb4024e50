package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.pattern.Regex;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;

/**
 * {@code A.regex}: for each text in which a pattern is found, a record of its groups; or the member
 * itself if the pattern has none.
 */
public record Capture(Regex pattern, MemberExpr text, Shape groups) implements BatchStep {
  @Override
  public Seq apply(Batch batch, Execution run) {
    Column texts = text.values(batch);
    ColumnBuilder[] captured = new ColumnBuilder[groups.size()];
    Arrays.setAll(captured, group -> new ColumnBuilder());
    Ints kept = new Ints();
    for (int i = 0; i < texts.size(); i++) {
      Object value = texts.get(i);
      if (value != null && !(value instanceof String)) {
        throw SplException.typeMismatch("regex needs strings, not " + Values.describe(value));
      }
      Matcher matcher = value instanceof String string ? pattern.find(string, run.job()) : null;
      if (matcher != null) {
        kept.add(i);
        for (int group = 0; group < captured.length; group++) {
          captured[group].add(matcher.group(group + 1));
        }
      }
    }
    if (captured.length == 0) {
      return new Seq(batch.column().gather(kept.toArray()));
    }
    Column[] columns = new Column[captured.length];
    Arrays.setAll(columns, group -> captured[group].build());
    return run.table(groups, columns, kept.size());
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(text);
  }

  @Override
  public String toString() {
    return "regex(" + pattern + ")";
  }
}
