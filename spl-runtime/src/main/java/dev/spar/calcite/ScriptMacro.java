package dev.spar.calcite;

import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Typing;
import dev.spar.parser.Parameter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.TableMacro;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * A script as a table function. Its columns may depend on its arguments, so those are constants.
 */
record ScriptMacro(
    List<Parameter> declared, Function<List<@Nullable Object>, TranslatableTable> tables)
    implements TableMacro {
  @Override
  public TranslatableTable apply(List<? extends @Nullable Object> arguments) {
    List<@Nullable Object> values = new ArrayList<>();
    arguments.forEach(argument -> values.add(valueOf(argument)));
    return tables.apply(values);
  }

  private static @Nullable Object valueOf(@Nullable Object literal) {
    if (literal instanceof NlsString text) {
      return text.getValue();
    } else if (literal instanceof BigDecimal number) {
      return Typing.number(number.toPlainString());
    } else if (literal instanceof DateString date) {
      return LocalDate.parse(date.toString());
    } else if (literal instanceof TimeString time) {
      return LocalTime.parse(time.toString());
    } else if (literal instanceof TimestampString moment) {
      return Temporals.datetime(Temporals.ofMillis(moment.getMillisSinceEpoch()));
    } else if (!Type.of(literal).isScalar()) {
      throw SplException.badArgument(
          "a script's arguments must be numbers, strings, booleans, dates or times");
    }
    return literal;
  }

  @Override
  public List<FunctionParameter> getParameters() {
    return IntStream.range(0, declared.size())
        .<FunctionParameter>mapToObj(i -> new AnyValue(i, declared.get(i).name()))
        .toList();
  }

  private record AnyValue(int getOrdinal, String getName) implements FunctionParameter {
    @Override
    public RelDataType getType(RelDataTypeFactory factory) {
      return factory.createJavaType(Object.class);
    }

    @Override
    public boolean isOptional() {
      return true;
    }
  }
}
