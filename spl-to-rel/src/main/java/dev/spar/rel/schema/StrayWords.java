package dev.spar.rel.schema;

import dev.spar.adapters.table.SpelledNumber;
import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Typing;
import dev.spar.rel.algebra.SqlTypes;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * Tells a column of numbers with a stray word from one of text or codes. SQL must take both for
 * text, but to order the first so would put 100 before 9.
 */
public final class StrayWords {
  private static final Pattern CODE = Pattern.compile("(?=\\D*\\d)[\\w./+#-]++");
  private static final Set<SqlKind> COMPARING =
      EnumSet.of(
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.GREATEST,
          SqlKind.LEAST,
          SqlKind.MIN,
          SqlKind.MAX);

  /** With this many more words than numbers, a column is text. */
  private static final int PLAIN_TEXT_LEAD = 100;

  private long numbers;
  private long others;

  /** Integers that are all strings were declared so, or are codes. */
  private boolean hasQuantity;

  private boolean hasPaddedCode;
  private @Nullable String word;

  /** Judges more of the column's values. Plain text is soon given up on. */
  void add(Column values) {
    if (!values.mayHold(Type.STRING)) {
      hasQuantity |= (values.types() & SqlTypes.NUMBERS) != 0;
      numbers += (values.types() & SqlTypes.NUMBERS) != 0 ? values.size() : 0;
      return;
    }
    for (int row = 0; row < values.size() && others - numbers < PLAIN_TEXT_LEAD; row++) {
      Object value = values.get(row);
      if (value instanceof Number) {
        numbers++;
        hasQuantity = true;
      } else if (value instanceof String text) {
        add(text);
      }
    }
  }

  private void add(String text) {
    boolean isCode = Typing.isCode(text) || Typing.isNumberLikeCode(text);
    SpelledNumber number = isCode ? null : SpelledNumber.of(text);
    hasPaddedCode |= isCode;
    if (number != null) {
      numbers++;
      hasQuantity |= !text.chars().allMatch(Character::isDigit);
    } else {
      others++;
      word = word == null && !CODE.matcher(text).matches() ? text : word;
    }
  }

  /** A word that stands among what are mostly numbers; or null. */
  @Nullable String word() {
    return hasQuantity && !hasPaddedCode && numbers >= others ? word : null;
  }

  /**
   * Fails if a query sorts by such a column, compares it for order, or takes its least or greatest.
   */
  public static void refuseOrdering(RelNode query, Collection<TableType> tables) {
    if (tables.stream().anyMatch(TableType::hasStrayWords)) {
      check(query);
    }
  }

  private static void check(RelNode rel) {
    rel.getInputs().forEach(StrayWords::check);
    if (rel instanceof Sort sort) {
      sort.getCollation().getKeys().forEach(field -> refuse(sort.getInput(), field));
    } else if (rel instanceof Aggregate aggregate) {
      for (AggregateCall call : aggregate.getAggCallList()) {
        call.getCollation().getKeys().forEach(field -> refuse(aggregate.getInput(), field));
        SqlKind kind = call.getAggregation().getKind();
        if (COMPARING.contains(kind) || kind == SqlKind.ARG_MIN || kind == SqlKind.ARG_MAX) {
          refuse(aggregate.getInput(), call.getArgList().get(call.getArgList().size() - 1));
        }
      }
    } else if (rel instanceof Filter filter) {
      check(filter.getCondition(), filter.getInput());
    } else if (rel instanceof Project project) {
      project.getProjects().forEach(value -> check(value, project.getInput()));
    } else if (rel instanceof Join join) {
      check(join.getCondition(), join);
    }
  }

  private static void check(RexNode expression, RelNode input) {
    if (expression instanceof RexSubQuery query) {
      check(query.rel);
    } else if (expression instanceof RexOver over) {
      over.getWindow().orderKeys.forEach(key -> refuse(input, key.left));
    }
    if (expression instanceof RexCall call) {
      for (RexNode operand : call.getOperands()) {
        if (COMPARING.contains(call.getKind()) || isRange(call)) {
          refuse(input, operand);
        }
        check(operand, input);
      }
    }
  }

  private static boolean isRange(RexCall call) {
    return call.isA(SqlKind.SEARCH)
        && ((RexLiteral) call.getOperands().get(1)).getValue() instanceof Sarg<?> ranges
        && !ranges.isPoints()
        && !ranges.isComplementedPoints();
  }

  private static void refuse(RelNode input, RexNode value) {
    if (value instanceof RexInputRef field) {
      refuse(input, field.getIndex());
    } else if (value instanceof RexCall call
        && SqlTypeUtil.isCharacter(call.getType())
        && call.isA(Set.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.CAST))) {
      call.getOperands().forEach(operand -> refuse(input, operand));
    }
  }

  private static void refuse(RelNode input, int field) {
    if (input instanceof Project project) {
      refuse(project.getInput(), project.getProjects().get(field));
      return;
    } else if (field >= input.getRowType().getFieldCount()) {
      return; // A semi join's condition also reads fields that the join does not give.
    }
    Set<RelColumnOrigin> origins =
        input.getCluster().getMetadataQuery().getColumnOrigins(input, field);
    for (RelColumnOrigin origin : origins == null ? Set.<RelColumnOrigin>of() : origins) {
      TableType table = origin.isDerived() ? null : origin.getOriginTable().unwrap(TableType.class);
      String word = table == null ? null : table.strayWord(origin.getOriginColumnOrdinal());
      if (table != null && word != null) {
        String name = table.names().get(origin.getOriginColumnOrdinal());
        throw SplException.typeMismatch(
                "the column %s holds numbers but also the text \"%s\", so it has no one order"
                    .formatted(name, word))
            .hint(
                "For the numbers, write try_cast(%1$s as double), or add the word to spl.nullStrings. For text, write %1$s||''."
                    .formatted(name));
      }
    }
  }
}
