package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * {@code A.conj(~.new(..))} or {@code A.conj(~.derive(..))}, for all the groups of a batch at once.
 *
 * @param project what is done to each group; its fields are pure and read none of the new fields
 * @param written the call as it was written, for a batch that is not groups of one table's records
 */
public record ProjectEach(Project project, Flatten written) implements BatchStep {
  @Override
  public Seq apply(Batch batch, Execution run) {
    Column groups = batch.column();
    Lists all = Lists.behind(groups);
    Lists lists = all == null ? null : all.pick((CodedColumn) groups, 0, groups.size());
    Store store = lists == null ? null : lists.items().store();
    if (lists == null
        || store == null
        || lists.items().size() == 0
        || (project.derives() && lists.items().mayHold(Type.NULL))) {
      return written.apply(batch, run);
    }
    int size = lists.items().size();
    Shape copied = project.derives() ? store.shape().only(project.copied()) : Shape.of();
    List<String> names = new ArrayList<>(copied.names());
    Column[] columns =
        Arrays.copyOf(
            Columns.fields(lists.items(), copied), names.size() + project.fields().size());
    for (NamedExpr field : project.fields()) {
      MemberExpr value = field.value();
      columns[names.size()] =
          value == null ? Column.nulls(size) : value.valuesWithin(batch, groups, lists);
      names.add(field.nameIn(store.shape(), names.size()));
    }
    return new Seq(run.table(copied.withNames(names), columns, size).column());
  }

  @Override
  public List<MemberExpr> expressions() {
    return project.expressions();
  }

  @Override
  public Traits traits() {
    return written.traits();
  }

  @Override
  public String toString() {
    return project + " in each group";
  }
}
