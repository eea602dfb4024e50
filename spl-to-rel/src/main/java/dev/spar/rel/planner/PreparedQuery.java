package dev.spar.rel.planner;

import com.google.common.cache.CacheBuilder;
import dev.spar.rel.rules.Optimizer;
import dev.spar.rel.schema.StrayWords;
import dev.spar.rel.schema.TableType;
import dev.spar.rel.sql.BoundSql;
import dev.spar.rel.sql.Frontend;
import dev.spar.rel.sql.LibraryForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * A query as algebra, ready to be lowered. Making it takes milliseconds, so recent ones are kept.
 * Calcite's objects are not thread-safe: a run takes one out, and gives it back when it has
 * lowered.
 *
 * @param joins whether the query has a join of its own, and so promises no order
 */
record PreparedQuery(Key key, RelNode query, List<String> names, boolean joins) {
  private static final int MOST_KEPT = 100;
  private static final int LONGEST_KEPT = 10_000;
  private static final Map<Key, PreparedQuery> IDLE =
      CacheBuilder.newBuilder().maximumSize(MOST_KEPT).<Key, PreparedQuery>build().asMap();

  /** Everything that the algebra depends on. */
  record Key(String sql, Map<String, TableType> tables, Map<String, List<LibraryForm>> library) {}

  static PreparedQuery take(BoundSql bound, Map<String, TableType> tables) {
    Key key = new Key(bound.sql(), tables, bound.library());
    PreparedQuery idle = IDLE.remove(key);
    if (idle != null) {
      return idle;
    }
    RelRoot root = Frontend.convert(bound, tables);
    RelNode query = root.project();
    StrayWords.refuseOrdering(query, tables.values());
    boolean joins = Optimizer.has(query, Join.class);
    return new PreparedQuery(key, Optimizer.optimize(query, joins), namesOf(root), joins);
  }

  void giveBack() {
    if (key.sql.length() <= LONGEST_KEPT) {
      IDLE.put(key, this);
    }
  }

  private static List<String> namesOf(RelRoot root) {
    List<String> names = new ArrayList<>();
    for (String name : root.validatedRowType.getFieldNames()) {
      names.add(name.startsWith("EXPR$") ? "_" + (names.size() + 1) : name);
    }
    return SqlValidatorUtil.uniquify(names, true);
  }
}
