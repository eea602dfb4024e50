package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.List;

/** {@code A.conj(x)}: spreads the values that are sequences, drops nulls and keeps the others. */
public record Flatten(MemberExpr value) implements ExpressionStep {
  @Override
  public Flatten with(MemberExpr copy) {
    return new Flatten(copy);
  }

  @Override
  public Seq apply(Batch batch, Execution run) {
    Seq projected = AssigningProjection.apply(value, batch, run);
    if (projected != null) {
      return projected;
    }
    Column values = value.values(batch);
    Lists lists = Lists.behind(values);
    if (lists != null) {
      return new Seq(lists.pick((CodedColumn) values, 0, values.size()).items());
    }
    if (!values.mayHold(Type.SEQUENCE) && !values.mayHold(Type.NULL)) {
      return new Seq(values);
    }
    List<Column> parts = new ArrayList<>();
    ColumnBuilder singles = new ColumnBuilder(0);
    for (int i = 0; i < values.size(); i++) {
      Object member = values.get(i);
      if (member instanceof Seq inner) {
        if (singles.size() > 0) {
          parts.add(singles.build());
          singles = new ColumnBuilder(0);
        }
        parts.add(inner.column());
      } else if (member != null) {
        singles.add(member);
      }
    }
    parts.add(singles.build());
    return new Seq(join(parts, run));
  }

  /** Records that were made for each member end up in one store. */
  static Column join(List<Column> parts, Execution run) {
    Store only = null;
    for (Column part : parts) {
      Store store = part.store();
      if (store != null && only != null && store != only) {
        return run.join(parts);
      }
      only = store == null ? only : store;
    }
    return Columns.concat(parts);
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(value);
  }

  @Override
  public String toString() {
    return "conj(" + value + ")";
  }
}
