package jarlab;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardLocation;

/** Gives javac a class library and the class path that the host holds, and gives the host what processors write. */
final class HostFiles implements JavaFileManager {
    private final String sourceOutput;
    /** The host has put the resources there, which a build copies before it compiles. */
    private final String classOutput;
    private final List<JdkModule> modules;
    private final Processors processors;

    HostFiles(String folder, List<JdkModule> modules, Processors processors) {
        sourceOutput = folder.concat("/sources/");
        classOutput = folder.concat("/classes/");
        this.modules = modules;
        this.processors = processors;
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse) {
        List<JavaFileObject> files = new ArrayList<>();
        String prefix = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
        if (!kinds.contains(Kind.CLASS) || prefix.isEmpty() && location != StandardLocation.CLASS_PATH) {
            return files;
        }
        if (location instanceof JdkModule module) {
            module.list(prefix, files);
        } else if (location == StandardLocation.PLATFORM_CLASS_PATH) {
            for (JdkModule module : modules) {
                module.list(prefix, files);
            }
        } else if (location == StandardLocation.CLASS_PATH) {
            for (String name : Host.call("list", prefix)) {
                files.add(new HostFile.OnClassPath(name));
            }
        }
        return files;
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) {
        return location == StandardLocation.SYSTEM_MODULES ? List.of(Set.copyOf(modules)) : List.of();
    }

    @Override
    public String inferModuleName(Location location) {
        return location.getName();
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file.getName().replace('/', '.');
    }

    @Override
    public boolean hasLocation(Location location) {
        return location instanceof JdkModule
                || location == StandardLocation.SYSTEM_MODULES
                || location == StandardLocation.PLATFORM_CLASS_PATH
                || location == StandardLocation.CLASS_PATH
                || location == StandardLocation.SOURCE_OUTPUT
                || location == StandardLocation.CLASS_OUTPUT;
    }

    /** javac asks only for module descriptors by name. */
    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind) {
        return location instanceof JdkModule module && kind == Kind.CLASS && className.equals("module-info")
                ? module.descriptor()
                : null;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject source) {
        String name = className.replace('.', '/');
        String origin = source instanceof HostFile file ? file.name : "";
        if (kind == Kind.CLASS) {
            return new HostFile.Output(name, origin);
        }
        String path = sourceOutput + name + kind.extension;
        Host.call("origin", path, origin);
        return new HostFile.OnDisk(path, kind);
    }

    @Override
    public FileObject getFileForInput(Location location, String packageName, String relativeName) {
        URL url = location == StandardLocation.CLASS_PATH ? processors.resource(pathOf(packageName, relativeName)) : null;
        return url == null ? null : new HostFile.Resource(url);
    }

    @Override
    public FileObject getFileForOutput(Location location, String packageName, String relativeName, FileObject sibling) {
        String folder = location == StandardLocation.SOURCE_OUTPUT ? sourceOutput : classOutput;
        return new HostFile.OnDisk(folder + pathOf(packageName, relativeName), Kind.OTHER);
    }

    private static String pathOf(String packageName, String relativeName) {
        return packageName.isEmpty() ? relativeName : packageName.replace('.', '/') + "/" + relativeName;
    }

    /** No plugin of the project's can be found through it. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        return ClassLoader.getPlatformClassLoader();
    }

    @Override
    public boolean isSameFile(FileObject one, FileObject other) {
        return one == other || one instanceof HostFile.OnDisk && one.getName().equals(other.getName());
    }

    @Override
    public boolean handleOption(String current, Iterator<String> remaining) {
        return false;
    }

    @Override
    public int isSupportedOption(String option) {
        return -1;
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        handOver(new File(sourceOutput));
        handOver(new File(classOutput));
    }

    private static void handOver(File folder) throws IOException {
        File[] files = folder.listFiles();
        for (File file : files == null ? new File[0] : files) {
            if (file.isDirectory()) {
                handOver(file);
            } else if (file.lastModified() != 0) {
                // The host's own files date from the machine's start, which is 0.
                try (InputStream stream = new FileInputStream(file)) {
                    Host.call("file", file.getPath(), new String(stream.readAllBytes(), StandardCharsets.ISO_8859_1));
                }
                file.delete();
            }
        }
    }
}
