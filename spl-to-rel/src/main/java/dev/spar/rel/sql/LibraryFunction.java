package dev.spar.rel.sql;

import dev.spar.rel.algebra.SqlTypes;
import java.util.List;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.util.Static;

/** A function of SQL that one of SPL's computes. It gives null if an argument is null. */
public final class LibraryFunction extends SqlFunction {
  private final String inLibrary;

  LibraryFunction(
      String name, String inLibrary, SqlReturnTypeInference type, SqlOperandTypeChecker operands) {
    super(name, SqlKind.OTHER_FUNCTION, type, null, operands, SqlFunctionCategory.SYSTEM);
    this.inLibrary = inLibrary;
  }

  /** Typed by its declarations. They check their arguments when they run. */
  static LibraryFunction of(String name, List<LibraryForm> forms) {
    SqlReturnTypeInference type =
        call -> {
          for (LibraryForm form : forms) {
            if (form.takes(call.getOperandCount())) {
              return SqlTypes.of(form.result().bit(), call.getTypeFactory());
            }
          }
          throw call.newError(Static.RESOURCE.wrongNumOfArguments());
        };
    return new LibraryFunction(name, forms.get(0).name(), type, OperandTypes.VARIADIC);
  }

  /** Its name in SPL. */
  public String inLibrary() {
    return inLibrary;
  }
}
