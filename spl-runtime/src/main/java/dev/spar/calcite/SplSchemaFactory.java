package dev.spar.calcite;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.model.ModelHandler;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/**
 * Makes a schema of a folder, in which data files are tables, and scripts are tables and, if they
 * have parameters, table functions. The operand {@code directory} names the folder, from the model
 * file if it is relative; operands that start with {@code spl.} are settings.
 */
public final class SplSchemaFactory implements SchemaFactory {
  @Override
  public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
    Object directory = operand.get("directory");
    if (directory == null) {
      throw SplException.badArgument("the schema " + name + " needs the operand directory");
    }
    Object base = operand.getOrDefault(ModelHandler.ExtraOperand.BASE_DIRECTORY.camelName, "");
    Path folder =
        Path.of(base.toString()).resolve(directory.toString()).toAbsolutePath().normalize();
    if (!Files.isDirectory(folder)) {
      throw new SplException(ErrorCode.IO, "there is no folder " + folder);
    }
    Map<String, String> settings = new HashMap<>();
    operand.forEach(
        (key, value) -> {
          if (key.startsWith("spl.")) {
            settings.put(key, value.toString());
          }
        });
    settings.put("spl.home", folder.toString());
    return new FolderSchema(folder, new Settings(settings));
  }
}
